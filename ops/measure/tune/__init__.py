"""`tandem tune`: measures what helps the served model, and files what it finds as proposals."""
