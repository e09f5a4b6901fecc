"""What stands between a browser and the dashboard: the guards, the login and the download links."""
