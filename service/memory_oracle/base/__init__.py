"""What every layer uses: errors, logs, metrics, settings and thread pools."""
