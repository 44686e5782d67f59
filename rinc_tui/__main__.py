from rinc_tui.cli import main

raise SystemExit(main())
