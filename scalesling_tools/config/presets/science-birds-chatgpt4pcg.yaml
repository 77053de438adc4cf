# The ChatGPT4PCG build (chatgpt4pcg/modified-science-birds): the stock game with one block shortened.
preset: science-birds
types:
  RectSmall: {w: 0.7}
