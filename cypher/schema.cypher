// The constraints and indexes, one for each statement. Community Edition has all of these kinds.
CREATE CONSTRAINT rec_dataset_name IF NOT EXISTS FOR (n:RecDataset) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT rec_lease IF NOT EXISTS FOR (n:RecLease) REQUIRE n.dataset IS UNIQUE;
CREATE CONSTRAINT rec_generation IF NOT EXISTS FOR (n:RecGeneration) REQUIRE n.generation IS UNIQUE;
CREATE CONSTRAINT rec_user_id IF NOT EXISTS FOR (n:RecUser) REQUIRE (n.generation, n.id) IS UNIQUE;
CREATE CONSTRAINT rec_item_id IF NOT EXISTS FOR (n:RecItem) REQUIRE (n.generation, n.id) IS UNIQUE;
CREATE CONSTRAINT rec_group_id IF NOT EXISTS FOR (n:RecGroup) REQUIRE (n.generation, n.id) IS UNIQUE;
CREATE INDEX rec_item_key IF NOT EXISTS FOR (n:RecItem) ON (n.generation, n.key);
CREATE INDEX rec_item_approval IF NOT EXISTS FOR (n:RecItem) ON (n.generation, n.approval);
CREATE INDEX rec_item_changed IF NOT EXISTS FOR (n:RecItem) ON (n.generation, n.changed);
CREATE INDEX rec_item_series IF NOT EXISTS FOR (n:RecItem) ON (n.generation, n.series);
CREATE INDEX rec_group_changed IF NOT EXISTS FOR (n:RecGroup) ON (n.generation, n.changed);
CREATE INDEX rec_user_changed IF NOT EXISTS FOR (n:RecUser) ON (n.generation, n.changed);
CREATE INDEX rec_user_latest IF NOT EXISTS FOR (n:RecUser) ON (n.generation, n.latest);
CREATE INDEX rec_user_token IF NOT EXISTS FOR (n:RecUser) ON (n.generation, n.token);
CREATE INDEX rec_user_lot IF NOT EXISTS FOR (n:RecUser) ON (n.generation, n.lot)
