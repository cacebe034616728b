"""Fraïssé limits of the finite models of universal axioms."""

from shatterkit.structures.homogeneous.structure import HomogeneousStructure, from_table

__all__ = ["HomogeneousStructure", "from_table"]
