"""Rechecks evidence, without leaning on the engines that found it."""
