"""Makes random well-typed programs, with meshes to run them on and switches to compile them with."""
