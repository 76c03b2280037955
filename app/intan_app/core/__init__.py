"""Settings, the store, blobs, jobs and web plumbing."""
