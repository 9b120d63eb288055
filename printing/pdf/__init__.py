"""Drawing the documents. The PDF library is imported on first use."""
