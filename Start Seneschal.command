#!/bin/sh
# Double-click this on a Mac. It only finds Python: scripts/run.py does the rest.
cd "$(dirname "$0")" || exit 1
# Plain python3 comes last, since a Mac's own is too old and offers to install Xcode.
for python in ${PYTHON:+"$PYTHON"} /Library/Frameworks/Python.framework/Versions/Current/bin/python3 \
    /opt/homebrew/bin/python3 python3.14 python3.13 python3.12 python3.11 python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" scripts/run.py start
    fi
done
echo "Seneschal needs Python 3.11 or later: install it from https://www.python.org/downloads/ and double-click this again."
exit 1
