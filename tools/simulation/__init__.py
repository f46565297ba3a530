"""A made-up CI in the image of the transformers daily CI. Its rates are guesses, not measurements."""
