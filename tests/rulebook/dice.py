from random import Random


class Loaded(Random):
    """Dice that fall as they are told to, and then as a seeded source has them."""

    def __new__(cls, *faces):
        return super().__new__(cls)

    def __init__(self, *faces):
        super().__init__(1)
        self.faces = list(faces)

    def randint(self, least, most):
        return self.faces.pop(0) if self.faces else super().randint(least, most)
