"""The files that analysts bring: tables, JSON dumps, plain text and product lists."""
