"""Readers for points, tables, graphs and matrices."""
