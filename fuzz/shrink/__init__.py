"""shrink"""
