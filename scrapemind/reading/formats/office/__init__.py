"""Word, Excel, PowerPoint, OpenDocument and EPUB: cut down to what is shown, then converted."""
