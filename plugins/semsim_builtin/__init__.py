"""The components that come with semsim: a folder for each hook, registered through entry points."""
