"""Pure functions of arrays, for anyone's latents."""
