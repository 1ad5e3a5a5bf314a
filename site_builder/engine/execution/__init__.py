"""Where tasks run: processes on this machine, or on a Dask cluster."""
