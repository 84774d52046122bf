"""Running as a process: settings, logs, metrics, threads, starting and stopping."""
