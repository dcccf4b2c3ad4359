"""Turns a design into a shared library, by way of CXXRTL and a C++ compiler, and keeps it in a cache."""
