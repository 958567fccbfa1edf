"""Runs on several machines, through Dask. Only `connecting` may be imported without it."""
