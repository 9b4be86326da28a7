"""The compiled back end. Each `.pxd` documents what its module offers to the others."""
