"""From a microphone or an audio file to words. The recognisers are in processors.models."""
