// Let the writers go on, and clear away what readers who died have left.
MATCH (pause:RecPause) WHERE pause.id = $id OR pause.until < timestamp() - 60000
DELETE pause
