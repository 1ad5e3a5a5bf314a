"""What a result depends on: the kinds of dependency, whether each still holds, and why not."""
