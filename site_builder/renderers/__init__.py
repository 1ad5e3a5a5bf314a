"""Spells content in a format. A renderer decides no digit, tick, colour or label."""
