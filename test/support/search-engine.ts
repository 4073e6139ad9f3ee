/** The OpenSearch that `npm run test:search` shares among its files. Set the variable to use one that is already running. */
export const searchEngineUrl = process.env.SEARCH_ENGINE_URL;
