DATETIME_FORMAT = "j M Y, H:i"
DATE_FORMAT = "j M Y"
# Templates write numbers into form values, `<progress>` and SVG, none of which takes a comma.
DECIMAL_SEPARATOR = "."
