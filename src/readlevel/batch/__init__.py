"""Many texts or jobs: processes on one machine, and Ray on several."""
