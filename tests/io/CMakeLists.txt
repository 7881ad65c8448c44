# Libraries that write files for the reader tests.
