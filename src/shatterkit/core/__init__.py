"""Answers, evidence, errors, limits and the worker process."""
