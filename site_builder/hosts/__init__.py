"""The thin ends that MkDocs, other generators and the command line call."""
