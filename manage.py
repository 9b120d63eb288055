#!/usr/bin/env python
from larp.cli import main

main()
