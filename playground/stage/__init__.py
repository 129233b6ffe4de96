"""The animated component: Python describes a scene, and the modules in `web` play it."""
