"""Files as people save them, read into typed tables. No database and no HTTP here."""
