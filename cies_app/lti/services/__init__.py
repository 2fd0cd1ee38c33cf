"""The platform's services that CIES calls: its roster and its gradebook."""
