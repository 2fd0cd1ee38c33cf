"""What an administrator does about platforms: registers them, and sees how each is doing."""
