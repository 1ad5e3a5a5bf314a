"""One read of the project's code per build: modules, definitions by name, and fingerprints."""
