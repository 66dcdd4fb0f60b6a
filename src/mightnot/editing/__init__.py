"""Edit tags: what they mean, how they are applied and searched, and the rules that teach them."""
