"""All that the harness knows of the Nimbus firmware. It is a plug-in like any other: the kernel
finds its verbs, services, target and firmware by their classes, and imports none of it.
"""
