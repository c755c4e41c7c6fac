"""Work on a Ray cluster. Ray is imported only once `connection.connected` has set it up."""
