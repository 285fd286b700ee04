"""The Telegram Bot API, with the people who write to the bot."""
