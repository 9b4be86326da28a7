from deminer._kernel.pure.bot_games import BotGames as BotGames
