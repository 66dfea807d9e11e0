"""Video files, read exactly with PyAV."""
