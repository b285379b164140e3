"""The use cases that mail, web and command line share (internal)."""
