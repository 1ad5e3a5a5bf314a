"""Workers on a Dask cluster: the same worker process, started beside a copy of the project."""
