"""Turns recorded Telegram chats into scenarios."""
