"""What a character can do now, from each command's candidates and objections."""
