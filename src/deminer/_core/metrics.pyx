"""The metrics functions."""
