#!/usr/bin/env python
from larp.cli import main

# On macOS and Windows each worker of the server imports this file again.
if __name__ == "__main__":
    main()
